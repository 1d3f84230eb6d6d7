"""Save an estimator object in the workspace, so that workers and `rerun` can take it like a model's file.

The file is named by what the estimator does: its parameters, and the code and the variables of the user's that it
reads. Running a cell again, or in another kernel, gives the same name. Any edit gives another.
"""

import copyreg
import io
import pickle
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
from joblib.hashing import NumpyHasher

from foldhouse.errors import InputError
from foldhouse.ml.daily.models.external import OF_LIBRARIES, SAVED, reference_to
from foldhouse.workspace import Workspace

# What Python itself writes on a class, some of it only once the class has been used.
BOOKKEEPING = {
    *("__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__"),
    *("__slotnames__", "_abc_impl", "__dataclass_fields__", "__dataclass_params__"),
}


def model_names(workspace: Workspace, models: list[Any]) -> list[str]:
    """Names stay as they are. An object is called after its class, or by its key in a dict."""
    names: list[str] = []
    seen: Counter[str] = Counter()
    for model in models:
        if isinstance(model, str):
            names.append(model)
        elif isinstance(model, Mapping):
            names += [_save(workspace, estimator, str(name)) for name, estimator in model.items()]
        else:
            seen[name := (model if isinstance(model, type) else type(model)).__name__] += 1
            names.append(_save(workspace, model, name if seen[name] == 1 else f"{name}_{seen[name]}"))
    return names


def _save(workspace: Workspace, estimator: Any, name: str) -> str:
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(
            f"models: {name} is no estimator. Pass a model's name, or an object with fit(X, y) and predict(X)."
        )
    if not name.isidentifier():
        raise InputError(f"models: {name!r} cannot name a model. Use letters, digits and underscores.")
    try:
        # What it has learnt already may come from the days on which it is to be tested.
        if hasattr(estimator, "__sklearn_clone__") and not isinstance(estimator, type):
            estimator = estimator.__sklearn_clone__()
        hasher = _Hasher()
        digest = hasher.hash(estimator)
        file = workspace.models / (digest + (SAVED if hasher.has_own_code else OF_LIBRARIES))
        content = None if file.exists() else _pickled(estimator, hasher.own_modules)
    except (pickle.PickleError, TypeError, AttributeError, RuntimeError) as error:
        raise InputError(
            f"models: {name} cannot be saved ({error}). Make open files, connections and the like inside fit."
        ) from None
    if content:
        workspace.models.mkdir(parents=True, exist_ok=True)
        (partial := file.with_suffix(".part")).write_bytes(content)
        partial.replace(file)
    return reference_to(file, name)


class _Hasher(NumpyHasher):
    """The user's own code counts by its content, and a library's by its name and version."""

    def __init__(self) -> None:
        super().__init__("sha1")
        self.dispatch_table = {**copyreg.dispatch_table, **cloudpickle.Pickler.dispatch_table}
        self.own_modules: set[ModuleType] = set()
        self.has_own_code = False
        self._libraries: set[str] = set()

    def hash(self, obj: object) -> str:
        content = super().hash(obj)
        versions = [(name, getattr(sys.modules[name], "__version__", "")) for name in sorted(self._libraries)]
        return str(NumpyHasher("sha1").hash((content, repr(versions))))[:20]

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, frozenset):
            return _as_state(sorted(obj, key=repr))
        if isinstance(obj, CodeType):
            return _as_state(obj.co_code, obj.co_consts, obj.co_names, obj.co_varnames, obj.co_exceptiontable)
        if isinstance(obj, ModuleType):
            members = {name: value for name, value in vars(obj).items() if not name.startswith("__")}
            return _as_state(obj.__name__, members if self._is_own(obj.__name__) else None)
        if isinstance(obj, type) and (self._is_own(obj.__module__) or "<" in obj.__qualname__):
            return _as_state(obj.__bases__, {k: v for k, v in vars(obj).items() if k not in BOOKKEEPING})
        if isinstance(obj, FunctionType) and (self._is_own(obj.__module__) or not _is_importable(obj)):
            read = {
                name: obj.__globals__[name] for name in _names_in(obj.__code__) if name in obj.__globals__
            }
            return _as_state(obj.__code__, obj.__defaults__, obj.__kwdefaults__, obj.__closure__, read)
        return NotImplemented

    def _is_own(self, name: str | None) -> bool:
        is_own = self._note(name)
        self.has_own_code |= is_own
        return is_own

    def _note(self, name: str | None) -> bool:
        """Keep a library's name, or a module of the user's. Returns whether the code is theirs."""
        if name == "__main__" or (module := sys.modules.get(str(name))) is None:
            return True
        file, package = Path(getattr(module, "__file__", None) or ""), str(name).partition(".")[0]
        is_installed = {"site-packages", "dist-packages"} & set(file.parts) or package == "foldhouse"
        if file.suffix != ".py" or is_installed or file.is_relative_to(sysconfig.get_path("stdlib")):
            self._libraries |= {package} & sys.modules.keys()
            return False
        self.own_modules.add(module)
        return True


def _as_state(*parts: object) -> tuple[object, ...]:
    """Pickle notes an object before it writes its state, so the parts may refer back to it."""
    return list, (), parts


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_importable(function: FunctionType) -> bool:
    found: object = sys.modules[function.__module__]
    for name in function.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is function


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """Loaded in this process, a tracked class would overwrite the user's own, and freeze the variables it reads."""
        reduced = super().reducer_override(obj)
        if reduced is not NotImplemented and reduced[0].__name__ == "_make_skeleton_class":
            make, (*definition, _tracking_id, extra), *rest = reduced
            return make, (*definition, None, extra), *rest
        return reduced


def _pickled(estimator: object, own_modules: set[ModuleType]) -> bytes:
    """The user's modules go in whole, since a worker may lack them and a later edit must not reach this copy."""
    added = [
        module for module in own_modules if module.__name__ not in cloudpickle.list_registry_pickle_by_value()
    ]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(content := io.BytesIO()).dump(estimator)
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
    return content.getvalue()
