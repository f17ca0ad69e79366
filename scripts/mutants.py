"""Every single mechanical change to a C or C++ program that the mutation run draws from."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""//[^\n]*|\#[^\n]*|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\w+"""
    r"|<<|>>|\+\+|--|&&|\|\||[-+<>=!]=|\S"
)
REPLACEMENTS = {
    "<": ["<=", ">", "!="],
    "<=": ["<", ">=", "=="],
    ">": [">=", "<", "=="],
    ">=": [">", "<=", "=="],
    "==": ["!=", "<=", ">="],
    "!=": ["==", "<", ">"],
    "+": ["-"],
    "-": ["+"],
    "*": ["+"],
    "/": ["%"],
    "%": ["/"],
    "++": ["--"],
    "--": ["++"],
    "+=": ["-=", "="],
    "-=": ["+=", "="],
    "&&": ["||"],
    "||": ["&&"],
    "!": [""],
    "continue": ["break"],
    "break": ["continue"],
}
NARROWER_TYPES = ["short", "unsigned short", "char", "unsigned char"]
RESERVED = {"int", "char", "void", "static", "auto", "return", "else", "continue", "break"}
OPENERS, CLOSERS = {"(", "["}, {")", "]"}


@dataclass(frozen=True)
class Edit:
    """Replaces the characters from `start` to `end`."""

    kind: str
    start: int
    end: int
    text: str

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]

    def describe(self, source: str) -> str:
        line = source.count("\n", 0, self.start)
        return f"line {line + 1}, {self.kind}: {self.apply(source).splitlines()[line].strip()}"


def edits(source: str) -> list[Edit]:
    tokens = list(TOKEN.finditer(source))
    found = [*operators(tokens), *constants(tokens), *variables(source, tokens)]
    return [*found, *conditions(tokens), *statements(source), *types(source)]


def operators(tokens: list[re.Match[str]]) -> Iterator[Edit]:
    for token in tokens:
        for other in REPLACEMENTS.get(token[0], []):
            yield Edit("operator", token.start(), token.end(), other)


def constants(tokens: list[re.Match[str]]) -> Iterator[Edit]:
    for token in tokens:
        if token[0].isdigit():
            value = int(token[0])
            smaller = [value // 2, value // 10] if value >= 100 else []
            for other in [value + 1, value - 1, *smaller]:
                yield Edit("constant", token.start(), token.end(), f"({other})")


def variables(source: str, tokens: list[re.Match[str]]) -> Iterator[Edit]:
    """Swaps a name for one that is used alike on the same line, or moves a value by one."""
    names = [
        (token, source.count("\n", 0, token.start()), following[0] == "[")
        for token, following in itertools.pairwise(tokens)
        if token[0].isidentifier() and token[0] not in RESERVED and following[0] != "("
    ]
    for token, line, is_array in names:
        alike = {other[0] for other, at, array in names if (at, array) == (line, is_array)}
        for other in sorted(alike - {token[0]}):
            yield Edit("variable", token.start(), token.end(), other)
        if not is_array:
            for sign in "+-":
                yield Edit("bound", token.start(), token.end(), f"({token[0]} {sign} 1)")


def conditions(tokens: list[re.Match[str]]) -> Iterator[Edit]:
    """Drops the operand on either side of each && and ||."""
    for at, token in enumerate(tokens):
        if token[0] in ("&&", "||"):
            yield Edit("condition", operand_end(tokens, at, -1).start(), token.end(), "")
            yield Edit("condition", token.start(), operand_end(tokens, at, 1).end(), "")


def operand_end(tokens: list[re.Match[str]], at: int, step: int) -> re.Match[str]:
    depth = 0
    while True:
        text = tokens[at + step][0]
        depth += step * ((text in OPENERS) - (text in CLOSERS))
        if depth < 0 or (depth == 0 and text in ("&&", "||", ";", "?", "=")):
            return tokens[at]
        at += step


def statements(source: str) -> Iterator[Edit]:
    for line in re.finditer(r"^ +(?!for |int |auto |return )(\S.*;)$", source, re.MULTILINE):
        yield Edit("statement", line.start(1), line.end(1), ";")


def types(source: str) -> Iterator[Edit]:
    for word in re.finditer(r"\bint\b(?! main)", source):
        for other in NARROWER_TYPES:
            yield Edit("type", word.start(), word.end(), other)
