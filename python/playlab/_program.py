"""Calls the program."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from typing import Any


class Error(Exception):
    """The program's own message, with the file and the line where it names them."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.line = line


def _program() -> str:
    # A notebook's kernel seldom has its own environment on PATH.
    schemes = [sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")]
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes] + os.get_exec_path()
    found = os.environ.get("PLAYLAB") or shutil.which("playlab", path=os.pathsep.join(folders))
    if not found:
        raise Error("there is no program `playlab`; install it, or name it in the variable PLAYLAB")
    return found


def call(arguments: list[str], standard_input: str) -> Any:
    """The JSON that the program prints. Its progress is passed on as it comes."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(standard_input.encode())
        given.seek(0)
        try:
            process = subprocess.Popen(
                [_program(), *arguments],
                stdin=given,
                stdout=printed,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            )
        except OSError as error:
            raise Error(f"cannot start playlab: {error}") from error
        said = []
        with process:
            try:
                for line in process.stderr or []:
                    said.append(line)
                    sys.stderr.write(line)
            except BaseException:
                # A notebook interrupts only its kernel. A run that is killed loses no output.
                process.kill()
                raise
        printed.seek(0)
        output = printed.read()
    if process.returncode == 0:
        return json.loads(output)
    if not output:
        raise Error("".join(said).strip() or f"playlab stopped with status {process.returncode}")
    errors = json.loads(output)["errors"]
    raise Error("\n".join(error["text"] for error in errors), errors[0]["file"], errors[0]["line"])
