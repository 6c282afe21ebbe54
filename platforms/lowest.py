"""Print the lowest stated version of every dependency, as pins. Pins that cannot go together then fail."""

import re
import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
del extras["dev"]
for requirement in chain(project["dependencies"], *extras.values()):
    name, version = re.match(r"(.+?)>=([^,]+)", requirement).groups()
    print(f"{name}=={version}")
