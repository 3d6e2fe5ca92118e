"""Django's PostgreSQL backend, with transactions that take turns. `accounts.turns` says why."""
