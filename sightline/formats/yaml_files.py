"""YAML from anywhere, which cannot be made to fill the memory or the stack."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from sightline.errors import InputError
from sightline.formats.text_files import decode, read_bytes

MAX_DEPTH = 32
MAX_REPEATED = 1_000_000  # characters that a text's aliases may stand for, in all
_NODE_SIZE = 10  # what a value counts for, besides its characters


class _Loader(yaml.SafeLoader):
    """Counts what each alias stands for, since a few lines of them can stand for gigabytes."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._open = self._repeated = 0
        self._unfolded: dict[yaml.Node, tuple[int, int]] = {}  # each node's size and depth

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        is_text = "\N{REPLACEMENT CHARACTER}" not in getattr(event, "value", "")
        _require(is_text, "this line is not UTF-8: save the file as UTF-8", event)
        self._open += 1
        _require(self._open <= MAX_DEPTH, "it is nested too deeply", event)
        node = super().compose_node(parent, index)
        assert node is not None
        self._open -= 1
        if isinstance(event, yaml.AliasEvent):
            _require(node in self._unfolded, f"the alias *{event.anchor} is inside itself", event)
            size, depth = self._unfolded[node]
            self._repeated += size
            _require(self._repeated <= MAX_REPEATED, "its aliases repeat too much", event)
            _require(self._open + depth <= MAX_DEPTH, "it is nested too deeply", event)
        else:
            self._unfolded[node] = self._measure(node)
        return node

    def _measure(self, node: yaml.Node) -> tuple[int, int]:
        if isinstance(node, yaml.ScalarNode):
            return len(node.value) + _NODE_SIZE, 1
        pairs = isinstance(node, yaml.MappingNode)
        children = [child for pair in node.value for child in pair] if pairs else node.value
        sizes, depths = zip(
            (_NODE_SIZE, 0), *map(self._unfolded.__getitem__, children), strict=True
        )
        return sum(sizes), max(depths) + 1

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """PyYAML keeps the last of two equal keys in silence, which would drop a whole group."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                _require(key.value not in seen, f"{key.value} is given twice", key)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _whole_number(loader: _Loader, node: yaml.ScalarNode) -> int | str:
    """YAML 1.1 reads `010` as 8, and a folder called `2027_01` as 202701. Those stay as typed."""
    number = loader.construct_yaml_int(node)
    return number if str(number) == node.value.removeprefix("+") else str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:int", _whole_number)


def load_yaml(text: str, source: Path | str) -> Any:
    """The value of a text's one document. An error begins with `source`."""
    with _refusing(source):
        return yaml.load(text, _Loader)


def read_yaml(path: Path, max_megabytes: int) -> Any:
    return load_yaml(_text(path, max_megabytes), path)


def read_yaml_nodes(path: Path, max_megabytes: int) -> list[yaml.Node]:
    """Each document as nodes, which keep their lines, their own spelling and any repeated key."""
    text = _text(path, max_megabytes)
    with _refusing(path):
        return list(yaml.compose_all(text, _Loader))


def _text(path: Path, max_megabytes: int) -> str:
    """A comment may be in any code page. The loader refuses a name or a value that is."""
    text = decode(read_bytes(path, max_megabytes), path, errors="replace")
    # YAML indents only with spaces, where editors use tabs and web pages no-break spaces.
    return text.expandtabs(4).replace("\N{NO-BREAK SPACE}", " ")


def _require(holds: bool, problem: str, where: Any) -> None:
    if not holds:
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=where.start_mark)


@contextmanager
def _refusing(source: Path | str) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{source}: {line}bad YAML: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{source}: not text: it has the code 0x{error.character:02X}") from None
    except Exception as error:  # PyYAML lets all kinds through, for a date or tag that is wrong
        raise InputError(f"{source}: bad YAML: {' '.join(str(error).split()):.100}") from None
