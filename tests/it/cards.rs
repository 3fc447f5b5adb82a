//! A card list gives the cards that its author meant, or a message that names the place and the cause.

use std::io::{Cursor, Write};

use itertools::Itertools;
use zip::write::SimpleFileOptions;

use crate::lab::Lab;

/// Prints every card, with its columns in alphabetical order and its texts in quotes.
const LISTING: &str = "for _, card in p.cards do
    local cells = {}
    for column, value in card do
        table.insert(cells, `{column}={if type(value) == 'string' then `<{value}>` else value}`)
    end
    table.sort(cells)
    print(`@@{table.concat(cells, ' ')}`)
end";
const WOLF_AND_BEAR: &str = "cost=2 name=<Wolf>; cost=4.5 name=<Bear>";

/// What `turn` prints, or the refusal. `name` is the file's, with any sheet.
fn play(name: &str, contents: impl AsRef<[u8]>, turn: &str) -> Result<String, String> {
    let lab = Lab::new("game = 'g.luau'\ntrials = 1");
    lab.write(name.split('#').next().unwrap(), contents);
    let script = format!(
        "return {{ players = 1, params = {{ cards = '{name}' }}, turn = function(state, p)\n{turn}\nreturn {{ 0 }} end }}"
    );
    lab.write("g.luau", script);
    let call = lab.call("replay e.toml");
    match call.status {
        0 => Ok(call.stdout.lines().filter_map(|line| Some(line.split_once("@@")?.1)).join("; ")),
        2 => Err(call.stderr),
        status => panic!("status {status}: {}", call.stderr),
    }
}

#[track_caller]
fn assert_read(name: &str, contents: impl AsRef<[u8]>, expected: &str) {
    let shown = String::from_utf8_lossy(contents.as_ref()).into_owned();
    assert_eq!(play(name, contents, LISTING).as_deref(), Ok(expected), "{shown}");
}

#[track_caller]
fn assert_refusal(result: Result<String, String>, place: &str, cause: &str) {
    let message = result.expect_err(cause);
    assert!(
        [place, cause, "help:"].iter().all(|part| message.contains(part)),
        "{place} {cause}\n{message}"
    );
}

#[test]
fn titles_and_comments_above_the_header_are_passed_over() {
    for above in [
        "",
        "My cards\n\n",
        "My cards,\nsecond draft,\n",
        "My cards,version 2\n",
        "# by hand, twice\n",
        "sep=,\n",
    ] {
        assert_read("c.csv", format!("{above}name,cost\nWolf,2\nBear,4.5\n"), WOLF_AND_BEAR);
    }
    assert_read("c.csv", "# name,cost\nWolf,2\nBear,4.5", WOLF_AND_BEAR);
    assert_read("c.csv", "Card,Stats,\ncard,a,b\nWolf,1,2", "a=1 b=2 card=<Wolf>");
    assert_read(
        "c.csv",
        "# of copies,name\nsome,Wolf\n2,Bear",
        "# of copies=<some> name=<Wolf>; # of copies=2 name=<Bear>",
    );
    assert_read("c.csv", "# of copies,card\n2,Bear", "# of copies=2 card=<Bear>");
    assert_read("c.csv", "My cards\n\nname\nWolf", "name=<Wolf>");
    assert_read("c.csv", "word\napple\nname", "word=<apple>; word=<name>");
    assert_read(
        "c.TSV",
        "name\nFire, greater\nIce, lesser",
        "name=<Fire, greater>; name=<Ice, lesser>",
    );
}

#[test]
fn a_cell_is_read_by_the_company_it_keeps() {
    for (separator, cells, expected) in [
        (';', "1,5|0,0|3", "1.5|0|3"),
        (';', "0,0|1,2,2|100,200", "<0,0>|<1,2,2>|<100,200>"),
        (',', "\"0,0\"|\"3,4\"", "<0,0>|<3,4>"),
        (',', "–1|−2|—3|+4|－５|X", "-1|-2|-3|4|-5|<X>"),
        (',', "7%|12.5 %|0.5", "0.07|0.125|0.5"),
        (';', "12,5%|–10%", "0.125|-0.1"),
        (',', "$5|-$2|3 €|4", "5|-2|3|4"),
        (',', "fe\u{301}e|fée|pre\u{301}", "<fée>|<fée>|<pre\u{301}>"),
        (',', "Nan|Grandad", "<Nan>|<Grandad>"),
        (',', "draw|discard|10%", "<draw>|<discard>|<10%>"),
        (',', "1|2d6|1-3|5+|1/2|6\" long", "1|<2d6>|<1-3>|<5+>|<1/2>|<6\" long>"),
        (',', "\"say \"\"hi\"\", twice\"|#1|#FFF", "<say \"hi\", twice>|<#1>|<#FFF>"),
    ] {
        let rows = cells.split('|').map(|cell| format!("c{separator}{cell}")).join("\n");
        let expected = expected.split('|').map(|value| format!("name=<c> v={value}")).join("; ");
        assert_read("c.csv", format!("name{separator}v\n{rows}"), &expected);
    }
}

#[test]
fn cards_that_only_resemble_sums_and_headings_are_kept() {
    for text in [
        "name,cost\nA,1\nB,2\nC,3\nD,6",
        "name,cost\nA,1\nB,2\nTotal War,4",
        "name,cost\nTotal,1\nB,2\nC,4",
        "name,cost\n,1\n,2\n,3\nJoker,0",
        "value,effect\n1,skip\n2,draw\n3,",
        "name,cost\nA,1\nBlank,\nB,2\nJoker",
        "name,cost\n\nA,1\n\nB,2\n\nJoker,",
        "name,cost,text\nA,1,\"Draw.\nThen, discard, and gain\"",
    ] {
        let cards =
            text.lines().filter(|line| !line.is_empty() && !line.starts_with("Then")).count() - 1;
        assert_eq!(play("c.csv", text, "print('@@' .. #p.cards)"), Ok(cards.to_string()), "{text}");
    }
}

#[test]
fn what_could_be_misread_is_refused_at_its_line() {
    for (text, line, cause) in [
        ("name,text\nWolf,\"Draw\nBear,Gain\n", 2, "not closed"),
        ("name,text\nWolf,\"Draw\nBear,\"Gain\"\n", 2, "not closed"),
        ("name,cost,text\nWolf,2,\"Draw\nBear,4,Move 6\"\n", 2, "not closed"),
        ("name,text\nWolf, \"Draw\"", 2, "a space before"),
        ("name\nFire, greater\nIce\nWind", 2, "quotes"),
        ("card\nFire, greater\nIce\nWind", 2, "quotes"),
        ("name\nFire, greater\nIce, lesser", 2, "quotes"),
        ("name|cost\nWolf|2", 1, "single cell"),
        ("\"name,cost\"\n\"Wolf,2\"", 1, "single cell"),
        ("# of copies,card\nsome,Wolf\n2,Bear", 1, "header or a comment"),
        ("Victory Points,victory_points\n1,2", 1, "named alike"),
        ("name,cost\nWolf,2\nname,cost\nBear,4", 3, "repeats the header"),
        ("name,cost,copies\nWolf,1,2\nBear,2,3\n,,5", 4, "total"),
        ("name,cost\nWolf,1\nBear,2\n,1.5", 4, "total"),
        ("name;cost\nWolf;1\nBear;2\nSumme:;3", 4, "total"),
        ("cost,name\n1,Wolf\n2,Bear\n3,Total", 4, "total"),
        ("name,cost\nWolf,1\nBear,2\nBeasts total,3\nBolt,5", 4, "total"),
        ("name,cost\nTotal,3\nWolf,1\nBear,2", 2, "total"),
        ("name,cost,copies\nA,1,2\nB,2,3\nC,2,4\nDeck,5,9", 5, "total"),
        ("name,cost\nWolf,1\nBear,2\n\nLast changed in May", 5, "a note"),
        ("name,cost\nWolf,1\n# spells\nBolt,2", 3, "a heading"),
        ("name,cost\n,gold\nWolf,1\nBear,2", 2, "units"),
        ("name,cost\n,gold\nWolf,1\nPenny,\nBear,2", 2, "units"),
        ("name,cost\nWolf,1\n-----\nBolt,2", 3, "a heading"),
        ("name,odds\nWolf,5\nBear,10%", 3, "percentage"),
        ("name,cost\nWolf,5\nBear,\"1,5\"", 3, "decimal or a list"),
        ("name;needs\nhut;wood,ore\nwell;3,4", 3, "decimal or a list"),
        ("name,cost\nWolf,\"$1,200.50\"", 2, "thousands"),
        ("name;cost\nWolf;1\u{a0}200", 2, "thousands"),
        ("name\tcost\nWolf\t1,5\nBear\t1.200", 3, "thousands"),
        ("name,cost\nWolf,5\nBear,(3)", 3, "among numbers"),
        ("name,cost\nWolf,5\nBear,=B2*2", 3, "among numbers"),
        ("name,cost\nWolf,5\nBear,NaN", 3, "among numbers"),
        ("name;cost\nWolf;#BEZUG!", 2, "spreadsheet's error"),
    ] {
        assert_refusal(play("c.csv", text, ""), &format!("c.csv:{line}:"), cause);
    }
}

#[test]
fn a_likely_slip_gets_one_warning_at_its_line() {
    let lab = Lab::new("game = 'g.luau'\ntrials = 1\n[grid]\nmax_turns = [5, 6]");
    lab.write(
        "g.luau",
        "return { players = 1, params = { cards = 'c.csv' }, turn = function() return { 0 } end }",
    );
    let warnings = |text: &str| {
        lab.write("c.csv", text);
        lab.ok("check e.toml").stderr
    };
    for (text, line, cause) in [
        ("name,kind\nWolf,beast\nBear,Beast\nBoar,BEAST", 3, "`Beast` here, and `beast` above"),
        ("name,kind\nWolf,beast\nBear,beast.", 3, "`beast.` here"),
        ("name,kind\nWolf,beast\nBear,ｂｅａｓｔ", 3, "`ｂｅａｓｔ` here"),
        ("name,cost\nWolf,N/A\nBear,2", 2, "`N/A` in the column `cost`"),
        ("name,cost", 1, "no rows"),
    ] {
        let said = warnings(text);
        assert_eq!(said.matches("help:").count(), 1, "{said}");
        assert!(said.contains(&format!("c.csv:{line}:")) && said.contains(cause), "{said}");
    }
    for text in ["name,cost\nK,1\nk,X", "name,kind\nWolf,beast\nBear,beast\nInfinity,n/a"] {
        assert!(!warnings(text).contains("help:"), "{text}");
    }
}

#[test]
fn a_no_is_never_taken_for_a_yes() {
    let outcome = |cells: &str, test: &str| {
        let rows = cells.split('|').map(|cell| format!("c,{cell}")).join("\n");
        let turn =
            format!("for _, card in p.cards do {test} then print('@@1') else print('@@0') end end");
        play("c.csv", format!("name,Is Rare\n{rows}"), &turn.replace("RARE", "card['Is Rare']"))
    };
    for (cells, test) in [
        ("FALSE|true", "if RARE"),
        ("|x", "if RARE"),
        ("|Yes", "if RARE"),
        ("No|Yes", "if RARE == 'Yes'"),
        ("No|Yes", "if 'No' ~= RARE"),
        ("no|YES", "if RARE:lower() == 'yes'"),
        ("n|y", "if string.upper(RARE) == 'Y'"),
        ("No|Yes", "if RARE:sub(1, 1) == 'Y'"),
        ("No|Yes", "if ({ Yes = true })[RARE]"),
        ("No|Yes", "RARE = RARE == 'Yes' if RARE"),
        ("No|Yes", "for k, v in card do if v == 'No' then card[k] = false end end if RARE"),
        ("FALSCH|WAHR", "if RARE == 'WAHR'"),
        ("0|1", "if RARE == 1"),
        ("No|Yes", "-- card.is_rare\nstate.is_rare = _ == 2 if state.is_rare"),
    ] {
        assert_eq!(outcome(cells, test).as_deref(), Ok("0; 1"), "{test}");
    }
    for (cells, test) in [
        ("No|Yes", "if RARE"),
        ("No|Yes", "if not card.is_rare"),
        ("No|Yes", "local rare = RARE --[[ 'Yes' ]] if rare"),
        ("No|Yes", "if choose(1, { 'Yes', 'No' }) == 'Yes' and p.cards[_].is_rare"),
        ("No|Yes", "if RARE == true"),
        ("No|Yes", "if RARE == 'yes'"),
        ("No|Yes", "local rare = RARE if rare == 'yes'"),
        ("No|Yes", "if RARE:lower() == 'Yes'"),
        ("No|Yes|yes", "if RARE == 'Yes'"),
        ("|Yes", "if RARE == 'yes'"),
        ("No|Yes|Maybe", "if RARE"),
        ("n|y", "if RARE"),
        ("-|x", "if RARE"),
        ("0|1", "if RARE"),
        ("FAUX|VRAI", "if RARE"),
        ("FALSE|TRUE", "if RARE == 'TRUE'"),
    ] {
        assert_refusal(outcome(cells, test), "g.luau:2:", "`Is Rare`");
    }
}

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook of sheets, each with its name, its rows and any merged range. Cells are separated by
/// `|`, and one that starts with `<` is XML.
fn xlsx(sheets: &[(&str, &str, &str)]) -> Vec<u8> {
    let cell = |text: &str| match text {
        "" => "<c/>".to_owned(),
        _ if text.starts_with('<') => text.to_owned(),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let (mut listed, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (number, (name, rows, merged)) in sheets.iter().enumerate() {
        let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";
        listed += &format!("<sheet name='{name}' sheetId='{number}' r:id='s{number}'/>");
        links += &format!(
            "<Relationship Id='s{number}' Type='{kind}' Target='worksheets/{number}.xml'/>"
        );
        let rows = rows
            .lines()
            .map(|row| format!("<row>{}</row>", row.split('|').map(cell).join("")))
            .join("");
        let merges =
            merged.split_whitespace().map(|range| format!("<mergeCell ref='{range}'/>")).join("");
        let sheet = format!(
            "<worksheet><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>"
        );
        parts.push((format!("xl/worksheets/{number}.xml"), sheet));
    }
    let book = format!(
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets>{listed}</sheets></workbook>"
    );
    let links = format!("<Relationships>{links}</Relationships>");
    let root = "<Relationships><Relationship Id='b' Target='xl/workbook.xml'
        Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument'/></Relationships>";
    // The second style is a date's.
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    let common = [
        ("_rels/.rels", root),
        ("xl/workbook.xml", &book),
        ("xl/_rels/workbook.xml.rels", &links),
        ("xl/styles.xml", styles),
    ];
    archive(&parts.iter().map(|(name, xml)| (&**name, &**xml)).chain(common).collect_vec())
}

#[test]
fn a_workbook_gives_the_cards_that_it_shows() {
    let one = |rows: &str, merged: &str| {
        xlsx(&[("Notes", "to do", ""), ("Cards", rows, merged), ("Empty", "", "")])
    };
    assert_read(
        "c.xlsx",
        one("|My cards\n\n|name|cost\n|Wolf|2\n|Bear|4.5", "B1:C1"),
        WOLF_AND_BEAR,
    );
    assert_read(
        "c.xlsx",
        one("name|cost\nWolf|<c><f>x</f><v>1.9999999999999998</v></c>\nBear|4.5", ""),
        WOLF_AND_BEAR,
    );
    assert_read(
        "c.xlsx",
        one("a|b\nx|<c t='b'><v>0</v></c>\n|1.125", "A2:A3"),
        "a=<x> b=false; a=<x> b=1.125",
    );
    let dated = one("name|size\nWolf|<c s='1'><v>45293</v></c>", "");
    assert_read("c.xlsx", &dated, "name=<Wolf> size=<2024-01-02>");
    assert_refusal(play("c.xlsx", dated, "print(p.cards[1].size)"), "c.xlsx:2:", "a date");
    for (row, merged, cause) in [
        ("Bear|<c s='1'><v>45293</v></c>", "", "among numbers"),
        ("Bear|<c t='str'><v>1.200</v></c>", "", "thousands"),
        ("Bear|<c t='e'><v>#SPILL!</v></c>", "", "spreadsheet's error"),
        ("Bear|<c><f>B3*2</f></c>", "", "without its result"),
        ("|<c><f>SUM(B3:B3)</f><v>2</v></c>", "", "total"),
        ("Spells\nBolt|1", "A4:B4", "a heading"),
    ] {
        assert_refusal(
            play("c.xlsx", one(&format!("\nname|cost\nWolf|2\n{row}"), merged), ""),
            "c.xlsx:4:",
            cause,
        );
    }

    let two = xlsx(&[("Notes", "to do|by", ""), ("Beasts", "name|cost\nWolf|2\nBear|4.5", "")]);
    assert_read("c.xlsx#beasts", &two, WOLF_AND_BEAR);
    assert_refusal(play("c.xlsx", &two, ""), "g.luau:1:", "several sheets: Notes, Beasts");
    assert_refusal(play("c.xlsx#Beast", &two, ""), "g.luau:1:", "Beasts");
    assert_refusal(play("c.xlsx", &two[..two.len() / 2], ""), "g.luau:1:", "cannot be read");
    for name in ["c.xls", "c.numbers", "c.XLSB#Cards"] {
        assert_refusal(play(name, "", ""), "g.luau:1:", "export it");
    }
}

#[test]
fn an_ods_file_gives_the_cards_that_it_shows() {
    let ods = |rows: &str| {
        let names = ["office", "table", "text"]
            .map(|name| format!("xmlns:{name}='urn:oasis:names:tc:opendocument:xmlns:{name}:1.0'"));
        let content = format!(
            "<office:document-content {}><table:table table:name='Cards'>{rows}</table:table></office:document-content>",
            names.join(" ")
        );
        archive(&[
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", "<manifest/>"),
            ("content.xml", &content),
        ])
    };
    let row = |repeats: u32, cells: &str| {
        format!("<table:table-row table:number-rows-repeated='{repeats}'>{cells}</table:table-row>")
    };
    let text = |text: &str, rows: u32| {
        format!(
            "<table:table-cell office:value-type='string' table:number-rows-spanned='{rows}'><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let number = |value: f64| {
        format!("<table:table-cell office:value-type='float' office:value='{value}'/>")
    };
    let head = row(2, "<table:table-cell/>") + &row(1, &(text("name", 1) + &text("cost", 1)));
    let wolves = row(1, &(text("Wolf", 2) + &number(2.0)))
        + &row(1, &format!("<table:covered-table-cell/>{}", number(0.5)));
    assert_read(
        "c.ods",
        ods(&(head.clone() + &wolves)),
        "cost=2 name=<Wolf>; cost=0.5 name=<Wolf>",
    );
    let endless = head + &row(1_000_000, &(text("Wolf", 1) + &number(2.0)));
    assert_refusal(play("c.ods", ods(&endless), ""), "c.ods", "200,000 cells");
}

#[test]
fn a_long_list_loads_and_a_longer_one_is_refused() {
    let list = |rows: usize, separator: &str| {
        let row =
            |number: usize| (0..12).map(|column| format!("c{column}r{number}")).join(separator);
        (0..=rows).map(row).join("\n")
    };
    let count = "print('@@' .. #p.cards)";
    assert_eq!(
        play("c.csv", list(10_000, ",").replace('\n', ",,,,,,,,,,,,\n"), count).as_deref(),
        Ok("10000")
    );
    assert_eq!(
        play("c.xlsx", xlsx(&[("Cards", &list(10_000, "|"), "")]), count).as_deref(),
        Ok("10000")
    );
    assert_refusal(play("c.csv", list(17_000, ","), count), "c.csv:16668:", "200,000 cells");
}

#[test]
fn a_strategy_is_judged_with_its_own_card_list() {
    let lab = Lab::new("game = 'in/g.luau'\nmethod = 'solve'");
    lab.write("in/wants.csv", "name,pick\nTop,3");
    lab.write(
        "in/g.luau",
        "return { players = 1, turn = function() return { choose(1, { 1, 2, 3 }) } end,
        strategies = { listed = { params = { wants = 'wants.csv' },
            choose = function(options, seen, p) return p.wants[1].pick end } } }",
    );
    lab.ok("run e.toml");
    let report = lab.report();
    assert!(
        report.lines().any(|row| row.contains("listed") && row.contains("nothing")),
        "{report}"
    );
}
