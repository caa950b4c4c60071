from typing import Any

__all__ = ["VERSION", "compile", "disassemble", "run", "targets"]

VERSION: str

def compile(
    name: str, text: bytes, options: list[tuple[str, str]], libraries: list[tuple[str, bytes]]
) -> tuple[bytes, list[dict[str, Any]]]: ...
def targets() -> list[str]: ...
def disassemble(code: bytes) -> str: ...
def run(
    code: bytes, shape: tuple[str, list[int], list[int], int], args: list[tuple[bytes, bool]], step_limit: int | None
) -> tuple[list[bytes], int, int]: ...
