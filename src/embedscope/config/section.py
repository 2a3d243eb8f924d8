"""What all sections of the config share: strict keys, forgiving values and short errors."""

from typing import Annotated, Any, TypeVar, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from embedscope.names import unknown

T = TypeVar("T")

Count = Annotated[int, Field(ge=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Choices = Annotated[tuple[T, ...], AfterValidator(lambda values: tuple(dict.fromkeys(values)))]
Grid = Annotated[
    tuple[T, ...], Field(min_length=1), AfterValidator(lambda values: tuple(sorted(set(values))))
]


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        """Refuse unknown keys, read an empty one as left out, and a single value as a list."""
        if not isinstance(given, dict):
            return given
        tidy = {}
        for key, value in given.items():
            if key not in cls.model_fields:
                raise ValueError(f"the key {unknown(key, cls.model_fields)}")
            listed = get_origin(cls.model_fields[key].annotation) is tuple
            if value is not None:
                tidy[key] = [value] if listed and isinstance(value, str | int | float) else value
        return tidy

    def pick(self, *keys: str) -> dict[str, Any]:
        return self.model_dump(include=set(keys))


def validate[S: BaseModel](section: type[S], given: Any) -> S:
    """Raise a ValueError with a line for each key that is wrong."""
    try:
        return section.model_validate(given)
    except ValidationError as error:
        # A list whose one value is wrong is also reported as too short.
        faults = {_key(fault): _problem(fault) for fault in reversed(error.errors())}
        lines = (f"{key}: {text}" if key else text for key, text in reversed(faults.items()))
        raise ValueError("\n".join(lines)) from None


def _key(fault: ErrorDetails) -> str:
    return ".".join(part for part in fault["loc"] if isinstance(part, str) and "[" not in part)


def _problem(fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "literal_error":
        choices = fault["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return unknown(fault["input"], choices)
    if fault["type"] == "missing":
        return "this key is required"
    if fault["type"] in ("model_type", "dict_type"):
        return f"should be a mapping of keys to values, not {fault['input']!r}"
    message = fault["msg"].replace("Input should", "should").replace("tuple", "list")
    return f"{message.replace('Tuple', 'the list')} (it is {repr(fault['input'])[:60]})"
