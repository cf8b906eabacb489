"""The methods by name."""

from collections.abc import Callable

from namedis.methods.interface import Method
from namedis.methods.linked import Linked
from namedis.methods.plsa import Plsa
from namedis.methods.spc import SpcBayes, SpcCosine
from namedis.settings import Settings

DEFAULT_METHOD = "linked"

_MAKERS: dict[str, Callable[[Settings], Method]] = {
    "linked": lambda settings: Linked(settings.linked),
    "spc-cos": lambda settings: SpcCosine(settings.spc),
    "spc-nb": lambda settings: SpcBayes(settings.spc),
    "plsa": lambda settings: Plsa(settings.plsa),
}
METHODS = tuple(_MAKERS)


def make_method(name: str, settings: Settings | None = None) -> Method:
    """The method of this name, with these settings or the defaults."""
    if name not in _MAKERS:
        raise ValueError(f"There is no method {name!r}; choose from {', '.join(METHODS)}.")
    settings = settings or Settings()
    method = _MAKERS[name](settings)
    method.calibration = settings.confidence.of(name)
    return method
