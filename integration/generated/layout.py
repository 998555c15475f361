"""Ways to write the same program differently. Each maps lines to lines."""

from __future__ import annotations

import re
from itertools import groupby

_DECLARATION = re.compile(
    r"( +)(const char|char|size_t|int|FILE|nvrtcResult|nvrtcProgram) "
    r"(\*?)(\w+)(\[\d*\])?(?: = (.*))?;"
)
_NATIVE_KEYWORD = re.compile(r"(if|for|else|do|case|default|while|switch)\b")
_PYTHON_KEYWORD = re.compile(r"(if|for|else|def|class|with|try|except|finally)\b")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _is_statement(lines: list[str], index: int, language: str) -> bool:
    """Whether the line is one whole simple statement, directly in a block."""
    line, previous = lines[index], lines[index - 1].strip()
    text = line.strip()
    if not _indent(line) or not text or text.count("(") != text.count(")"):
        return False
    if language == "py":
        is_compound = _PYTHON_KEYWORD.match(text) or text.startswith(('"', "#"))
        return not is_compound and not previous.endswith("(")
    is_body = _NATIVE_KEYWORD.match(previous) and previous.endswith(")")
    is_whole = text.endswith(";") and text.count("{") == text.count("}")
    return is_whole and not is_body and not previous.endswith("\\")


def declare_first(lines: list[str], _language: str) -> list[str]:
    """Moves each plain declaration to the top of its function, as C89 would."""
    result: list[str] = []
    top = 0
    for line in lines:
        found = _DECLARATION.fullmatch(line)
        if not found or not top:
            result.append(line)
            if re.fullmatch(r"(static|int) .*\) \{", line):
                top = len(result)
            elif line == "}":
                top = 0
            continue
        indent, kind, star, name, extent, value = found.groups()
        if extent or not value:
            result.insert(top, "  " + line.strip())
        else:
            result.insert(top, f"  {kind} {star}{name};")
            result.append(f"{indent}{name} = {value};")
        top += 1
    return result


def join_declarators(lines: list[str], language: str) -> list[str]:
    def kind_of(line: str) -> str:
        found = _DECLARATION.fullmatch(line)
        return found[2] if found else ""

    result: list[str] = []
    for declares, run in groupby(
        declare_first(lines, language), lambda line: bool(kind_of(line))
    ):
        if not declares:
            result += run
            continue
        for kind, same in groupby(sorted(run, key=kind_of), kind_of):
            declarators = (line.strip()[len(kind) + 1 : -1] for line in same)
            result.append(f"  {kind} {', '.join(declarators)};")
    return result


def return_directly(lines: list[str], _language: str) -> list[str]:
    pattern = r"^( +)result = (.*)\n\1return result$"
    return re.sub(pattern, r"\1return \2", "\n".join(lines), flags=re.M).split("\n")


def drop_braces(lines: list[str], _language: str) -> list[str]:
    pattern = r"^( +)(if \(.*\)) \{\n( +.*;)\n\1\}$"
    return re.sub(pattern, r"\1\2\n\3", "\n".join(lines), flags=re.M).split("\n")


def join_statements(lines: list[str], language: str) -> list[str]:
    result: list[str] = []
    has_room = False
    for index, line in enumerate(lines):
        is_simple = _is_statement(lines, index, language)
        if has_room and is_simple and _indent(line) == _indent(result[-1]):
            result[-1] += ("; " if language == "py" else " ") + line.strip()
            has_room = False
        else:
            result.append(line)
            has_room = is_simple
    return result


def _comment(number: int, language: str) -> str:
    return {"c": "/* note {} */", "cxx": "// note {}", "py": "# note {}"}[
        language
    ].format(number)


def comment_above(lines: list[str], language: str) -> list[str]:
    result = []
    for index, line in enumerate(lines):
        if index % 2 and _is_statement(lines, index, language):
            result.append(_indent(line) + _comment(index, language))
        result.append(line)
    return result


def comment_behind(lines: list[str], language: str) -> list[str]:
    return [
        f"{line}  {_comment(1000 + index, language)}"
        if _is_statement(lines, index, language)
        else line
        for index, line in enumerate(lines)
    ]


def comment_inside(lines: list[str], _language: str) -> list[str]:
    pattern = r"(alloc\(|char \w+\[|\)\w+\.c_str\(|_size >|\(prog,)"
    return [
        re.sub(pattern, rf"\1 /* note {2000 + index} */ ", line, count=1)
        for index, line in enumerate(lines)
    ]


def indent_with_tabs(lines: list[str], language: str) -> list[str]:
    step = " " * (4 if language == "py" else 2)
    return [_indent(line).replace(step, "\t") + line.lstrip() for line in lines]
