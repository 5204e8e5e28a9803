"""The store's folder, and all SQL on its database."""
