"""A key that is typed twice, of which YAML would silently keep only the second."""

from pathlib import Path

import yaml


def refuse_repeated_keys(path: str | Path) -> None:
    waiting, seen = [yaml.compose(Path(path).read_bytes(), yaml.SafeLoader)], set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.MappingNode) and id(node) not in seen:
            seen.add(id(node))
            names = [key.value for key, _ in node.value]
            for index, (key, value) in enumerate(node.value):
                if key.value in names[:index]:
                    line = key.start_mark.line + 1
                    raise ValueError(f"{path}, line {line}: {key.value!r} is given twice; keep one")
                waiting.append(value)
