"""A long random run of the product against a model, with kills. See docs/soak.md."""


class Fault(Exception):
    """The product did what the model does not allow."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Fault(complaint)
