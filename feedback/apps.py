from django.apps import AppConfig


class FeedbackConfig(AppConfig):
    name = "feedback"

    def ready(self) -> None:
        from feedback.log import learners_topics
        from library.edits import rallies_changed

        rallies_changed.connect(learners_topics)
