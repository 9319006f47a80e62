"""setup.cfg describes the package. This adds what `python -m advsrl_plugin` hands out."""

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithStarter(build_py):
    def run(self) -> None:
        super().run()
        for folder in ("training_configs", "experiments", "fixtures"):
            self.copy_tree(folder, f"{self.build_lib}/advsrl_plugin/starter/{folder}")


setup(cmdclass={"build_py": BuildWithStarter})
