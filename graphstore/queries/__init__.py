"""Questions put to the graph: the named queries in ``named/``, and guarded free Cypher.

``answer.ask`` runs either. ``resolve`` turns what people type into ids.
"""
