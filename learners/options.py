"""What a user may choose about a model, and how it is read from ``--set``, Python or a saved model."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from learners.model import LearnerError

#: A whole number, which may be typed as 5e5.
Whole = Annotated[
    int, BeforeValidator(lambda value: _number(value) if isinstance(value, str) else value), Field(ge=0)
]
Count = Annotated[Whole, Field(ge=1)]


class Options(BaseModel):
    """A model subclasses this, with a field and a default for each option."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    #: The model's name, which opens every error.
    MODEL: ClassVar[str]
    #: Sets of values that the option ``preset`` names.
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Values may be text, and None is no choice. Options that are given override those of a preset."""
        given = {key.replace("-", "_"): value for key, value in options.items() if value is not None}
        names = ["preset", *cls.model_fields] if cls.PRESETS else list(cls.model_fields)
        for name in given:
            if name not in names:
                raise cls.unknown("option", name, names)
        if (preset := given.pop("preset", None)) is not None:
            if str(preset) not in cls.PRESETS:
                raise cls.unknown("preset", preset, cls.PRESETS)
            given = {**cls.PRESETS[preset], **given}
        try:
            return cls(**cls.completed(given))
        except ValidationError as error:
            fault = error.errors()[0]
        name = str(fault["loc"][0])
        if get_origin(kind := cls.model_fields[name].annotation) is Literal:
            raise cls.unknown(name, given[name], get_args(kind))
        raise LearnerError(f"{cls.MODEL}: {name} cannot be {given[name]!r}: {fault['msg'].lower()}")

    @classmethod
    def completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The options with the defaults that depend on other options."""
        return given

    @classmethod
    def unknown(cls, what: str, typed: object, choices: Iterable[str]) -> LearnerError:
        return LearnerError(f"{cls.MODEL}: unknown {what} {typed!r}: choose from {', '.join(choices)}")


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
