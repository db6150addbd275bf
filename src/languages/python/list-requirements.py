"""Prints what packages require, as their build back ends say. Arguments: the extras, with commas, then folders."""

import sys

from build.util import project_wheel_metadata
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

wanted, *folders = sys.argv[1:]
packages = [project_wheel_metadata(folder, isolated=False) for folder in folders]
local = {canonicalize_name(package["Name"]) for package in packages}

for package in packages:
    requirements = [Requirement(line) for line in package.get_all("Requires-Dist") or []]
    extras = ["", *wanted.split(",")]

    # An extra may ask for others of the same package, which makes this list grow.
    for extra in extras:
        for requirement in requirements:
            if requirement.marker.evaluate({"extra": extra}) if requirement.marker else extra == "":
                if canonicalize_name(requirement.name) in local:
                    extras.extend(requirement.extras - set(extras))
                else:
                    print(str(requirement).split(";")[0])
