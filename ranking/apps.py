from importlib import import_module

from django.apps import AppConfig


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        import_module("ranking.training")  # connects its receiver
        import_module("ranking.desk.sittings")
        import_module("ranking.scenes.carrying")
        import_module("ranking.scenes.upkeep")
        import_module("ranking.scenes.versions")
