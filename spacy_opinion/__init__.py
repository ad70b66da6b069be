from .annotations import register_extensions
register_extensions()
