from django.apps import AppConfig


class FeedbackConfig(AppConfig):
    name = "feedback"

    def ready(self) -> None:
        from feedback.log import tell_viewers
        from library.edits import rallies_changed

        rallies_changed.connect(tell_viewers)
