"""Configures lit for the file tests: each file's RUN lines are a bash script that starts in an empty folder.

minigcn's programs and LLVM's go by their plain names. %tests is the folder above this one, and %build the build's.
"""
import importlib
import os
import site

settings = globals()["config"]
parameters = globals()["lit_config"].params
build = parameters["build"]

settings.name = "minigcn"
settings.suffixes = [".ll", ".mir", ".test"]
settings.excludes = ["inputs"]
settings.test_source_root = os.path.dirname(__file__)
site.addsitedir(settings.test_source_root)
settings.test_format = importlib.import_module("strict_script").StrictScript()
settings.test_exec_root = os.path.join(build, "file-tests")
settings.environment["PATH"] = os.pathsep.join([build, parameters["llvm"], os.environ["PATH"]])
settings.substitutions += [("%tests", os.path.dirname(settings.test_source_root)), ("%build", build)]
if os.path.exists(os.path.join(parameters["llvm"], "clang")):
    settings.available_features.add("clang")
if parameters.get("sanitized") == "ON":
    settings.available_features.add("sanitizers")
