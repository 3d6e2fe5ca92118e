from importlib import import_module

from django.apps import AppConfig


class ReelsConfig(AppConfig):
    name = "reels"

    def ready(self) -> None:
        import_module("reels.upkeep")  # connects its receivers
