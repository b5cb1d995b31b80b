"""`TopicModel`'s insides: where a fit starts, and how it is refined."""
