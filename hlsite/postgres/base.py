from django.db.backends.postgresql import base

from accounts import turns

_ALONE = "SELECT pg_advisory_xact_lock(0)"
_BESIDE_OTHERS = "SELECT pg_advisory_xact_lock_shared(0), pg_advisory_xact_lock(%s)"


class DatabaseWrapper(base.DatabaseWrapper):
    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        """The outermost `atomic` block calls this as it begins and as it ends."""
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if autocommit:
            return
        try:
            with self.cursor() as cursor:
                cursor.execute(*((_BESIDE_OTHERS, [user]) if (user := turns.whose.get()) else (_ALONE, [])))
        except BaseException:
            self.close()  # the block was never entered, so nothing else would end its transaction
            raise
