"""The data folder: the database, its copies and the photos."""
