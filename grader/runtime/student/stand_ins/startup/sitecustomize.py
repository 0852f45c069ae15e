"""Installs the stand-ins in each Python that student code starts, where `grader` may be absent."""

import importlib.util
import os
import sys

_file = os.path.join(os.path.dirname(os.path.dirname(__file__)), "__init__.py")
_spec = importlib.util.spec_from_file_location("_stand_ins", _file)
assert _spec and _spec.loader
_package = sys.modules[_spec.name] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(_package)
_package.install_in_subprocess()
