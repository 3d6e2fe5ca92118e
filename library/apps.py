from importlib import import_module

from django.apps import AppConfig


class LibraryConfig(AppConfig):
    name = "library"

    def ready(self) -> None:
        for module in (
            "library.allowances",
            "library.folders.adding",
            "library.folders.keeping",
            "library.jobs.sweeping",
            "library.shelf.bin",
            "library.streaming.streams",
            "library.words.upkeep",
        ):
            import_module(module)  # connects its receiver
