from tests.faces.browsing import browser, visit

__all__ = ["browser", "visit"]
