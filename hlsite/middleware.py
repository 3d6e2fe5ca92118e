from django.utils.decorators import sync_only_middleware

from accounts.middleware import Handler


@sync_only_middleware
def in_one_thread(get_response: Handler) -> Handler:
    """Placed last, it has Django run the middleware above it in one thread, not hop for each of them."""
    return lambda request: get_response(request)
