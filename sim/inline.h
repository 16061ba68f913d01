#pragma once

/// For what a simulated statement does dozens of times. GCC takes most of a coroutine's body for
/// code that seldom runs, and would otherwise make a call of each.
#ifdef __OPTIMIZE__
#define PGSTATSIM_INLINE [[gnu::always_inline]] inline
#else
#define PGSTATSIM_INLINE inline
#endif
