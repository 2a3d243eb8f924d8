"""The prompts of the generation task. The config checks them here, so the imports stay light."""

import re

from embedscope.names import unknown

TEMPLATES = {
    "length": "The number of characters in {word} is {answer}.",
    # Without the quotes, the letter a would be read as the article.
    "character": 'The {position} letter of the word "{word}" is "{answer}".',
    "substring": 'Does the word "{word}" contain "{part}"? Answer yes or no: {answer}.',
}
# A template needs one placeholder of each group.
PLACEHOLDERS: dict[str, list[tuple[str, ...]]] = {
    "length": [("word",), ("answer",)],
    "character": [("word",), ("answer",), ("position", "n")],
    "substring": [("word",), ("answer",), ("part",)],
}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

_PLACEHOLDER = re.compile(r"\{(\w*)\}")


def check_template(question: str, template: str) -> None:
    """Raise a ValueError for a missing or unknown placeholder. Other braces are text."""
    if question not in TEMPLATES:
        raise ValueError(f"question: {unknown(question, TEMPLATES)}")
    groups, found = PLACEHOLDERS[question], _PLACEHOLDER.findall(template)
    allowed = [f"{{{name}}}" for group in groups for name in group]
    for name in found:
        if (placeholder := f"{{{name}}}") not in allowed:
            raise ValueError(f"in the {question} template, {unknown(placeholder, allowed)}")
    for group in groups:
        if not set(group) & set(found):
            wanted = " or ".join(f"{{{name}}}" for name in group)
            raise ValueError(f"the {question} template must hold {wanted}, but is {template!r}")
    if found.count("answer") > 1:
        raise ValueError(f"the {question} template must hold {{answer}} only once")


def ends_with_answer(template: str) -> bool:
    return _PLACEHOLDER.findall(template)[-1] == "answer"


def fill(template: str, **values: str) -> tuple[str, str]:
    """The text before the answer and the text after it. Braces in a value stay text.

    >>> fill("{word} has {answer} letters", word="{answer}")
    ('{answer} has ', ' letters')
    """
    before, after = (
        _PLACEHOLDER.sub(lambda match: values[match[1]], side)
        for side in template.split("{answer}")
    )
    return before, after
