from tests.faces.web.browsing import browser, visit

__all__ = ["browser", "visit"]
