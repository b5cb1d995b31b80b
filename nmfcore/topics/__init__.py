"""Topic models.

Counts are documents x words. The lectures' steps hold topics as the columns of A (V x K);
`TopicModel` and the scores hold them as rows (K x V), as scikit-learn does.
"""
