"""The store for several machines: a MongoDB database. One server is enough, as nothing needs a transaction."""
