from tests.store.fixtures import server, store, store_settings

__all__ = ["server", "store", "store_settings"]
