/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All that the core needs of its surroundings, in the kernel and in user space. */
#ifndef EVSCHED_CORE_BASE_H
#define EVSCHED_CORE_BASE_H

#include <linux/evsched_ring.h>

#ifdef __KERNEL__

#include <asm/byteorder.h>
#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/nospec.h>
#include <linux/poll.h>
#include <linux/string.h>

#define evs_load(place)		READ_ONCE(place)
#define evs_store(place, value) WRITE_ONCE(place, value)
/* Pairs with the library's release of a ring's tail. */
#define evs_load_acquire(place) smp_load_acquire(&(place))
/* Pairs with the library's acquire of the status word or the journal's head. */
#define evs_store_release(place, value) smp_store_release(&(place), value)
#define evs_read_barrier()		smp_rmb() /* each use names its pair */
#define evs_full_barrier()		smp_mb() /* likewise */
#define evs_swap_if(place, old, new)	(cmpxchg64(&(place), old, new) == (old))
/* These two also work on a 32-bit machine. Each use names its pair. */
#define evs_exchange64(place, value)	  ((u64)atomic64_xchg((atomic64_t *)&(place), value))
#define evs_store_release64(place, value) atomic64_set_release((atomic64_t *)&(place), value)
#define evs_index(index, size)		  array_index_nospec(index, size)
#define evs_divide(a, b)		  div64_u64(a, b)
#define evs_first_bit(mask)		  ((unsigned int)__ffs(mask))
#define evs_little_endian(word)		  ((__force u64)cpu_to_le64(word))
#define evs_le16(half)			  cpu_to_le16(half)
#define EVS_PAGE_SIZE			  PAGE_SIZE

#else

#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

#define likely(condition)		    __builtin_expect(!!(condition), 1)
#define unlikely(condition)		    __builtin_expect(!!(condition), 0)
#define noinline			    __attribute__((__noinline__))
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define evs_load(place)			  __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define evs_store(place, value)		  __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define evs_load_acquire(place)		  __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define evs_store_release(place, value)	  __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define evs_read_barrier()		  __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define evs_full_barrier()		  __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define evs_swap_if(place, old, new)	  __sync_bool_compare_and_swap(&(place), old, new)
#define evs_exchange64(place, value)	  __atomic_exchange_n(&(place), value, __ATOMIC_SEQ_CST)
#define evs_store_release64(place, value) evs_store_release(place, value)
#define evs_index(index, size)		  ((void)(size), (index))
#define evs_divide(a, b)		  ((a) / (b))
#define evs_first_bit(mask)		  ((unsigned int)__builtin_ctz(mask))
#define evs_little_endian(word)		  htole64(word)
#define evs_le16(half)			  htole16(half)
#define EVS_PAGE_SIZE			  4096UL

#endif

static inline void evs_barrier(void)
{
	__asm__ __volatile__("" : : : "memory");
}

/* Keeps the compiler from working an address out again for each of its fields. */
static inline void *evs_opaque(void *address)
{
	__asm__("" : "+r"(address));
	return address;
}

static inline u64 evs_min(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 evs_max(u64 a, u64 b)
{
	return a > b ? a : b;
}

#endif
