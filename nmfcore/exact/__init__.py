from .certified import RankBounds, nonnegative_rank

__all__ = ["RankBounds", "nonnegative_rank"]
