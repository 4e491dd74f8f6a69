/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's constants and fields that the probe reads. CO-RE finds each field's place. */
#ifndef WATCH_KERNEL_H
#define WATCH_KERNEL_H

#include <stdbool.h>

#define TASK_RUNNING	   0
#define TASK_INTERRUPTIBLE 0x0001
#define TASK_HALTED	   0x800c /* stopped, traced or frozen */
#define TASK_WAKING	   0x0200
#define PF_EXITING	   0x00000004
#define PF_KTHREAD	   0x00200000
#define JOBCTL_TRAP_FREEZE (1UL << 23)
#define SCHED_FIFO	   1
#define SCHED_RR	   2
#define SCHED_DEADLINE	   6
#define MAX_RT_PRIO	   100
#define PID_MAX_LIMIT	   (4 << 20)
#define IN_SOFTIRQ	   0x000100
#define IN_INTERRUPT	   0xff0100
#define CPUTIME_STEAL	   7
#define USER64_CS	   0x33

#define FMODE_READ   1
#define O_NONBLOCK   04000
#define S_IFMT	     0170000
#define S_IFSOCK     0140000
#define S_IFIFO	     0010000
#define AF_UNIX	     1
#define AF_INET	     2
#define AF_INET6     10
#define IPPROTO_TCP  6
#define IPPROTO_UDP  17
#define TCP_LISTEN   10
#define MSG_PEEK     0x0002
#define MSG_ERRQUEUE 0x2000
#define MAX_ERRNO    4095

#define TCP_ESTABLISHED	   1
#define SOCK_BINDPORT_LOCK 8

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct pt_regs {
	unsigned long ax, dx, cx, bx, si, di, bp, sp, r8, r9, r10, r11, r12, r13, r14, r15, ip;
	unsigned long orig_ax;
	unsigned long cs;
};

struct timespec64 {
	__s64 tv_sec;
	long tv_nsec;
};

struct kernfs_node {
	struct kernfs_node *parent;
	struct kernfs_node *__parent;
	const char *name;
	__u64 id;
};

struct cgroup_subsys_state {
	struct cgroup *cgroup;
	struct cgroup_subsys_state *parent;
};

struct cgroup {
	struct cgroup_subsys_state self;
	struct kernfs_node *kn;
};

struct css_set {
	struct cgroup *dfl_cgrp;
};

struct task_group {
	struct cgroup_subsys_state css;
};

struct rq {
	struct task_struct *curr;
	__u64 clock_task;
	int cpu;
};

struct cfs_rq {
	struct rq *rq;
	struct task_group *tg;
	int throttled;
	int throttle_count;
};

struct sched_entity {
	struct sched_entity *parent;
	struct cfs_rq *cfs_rq;
	__u64 exec_start;
};

struct sched_dl_entity {
	unsigned int dl_throttled : 1;
};

struct thread_info {
	__u32 cpu;
};

struct thread_struct {
	unsigned long fsbase;
};

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[];
};

struct fdtable {
	unsigned int max_fds;
	struct file **fd;
};

struct files_struct {
	struct fdtable *fdt;
};

struct cred {
	struct {
		unsigned int val;
	} euid;
};

struct restart_block {
	struct {
		struct pollfd *ufds;
		int nfds;
	} poll;
};

struct task_struct {
	struct thread_info thread_info;
	unsigned int __state;
	unsigned int flags;
	int on_cpu;
	int prio;
	unsigned int policy;
	struct sched_entity se;
	struct sched_dl_entity dl;
	unsigned long jobctl;
	struct restart_block restart_block;
	int pid;
	int tgid;
	struct task_struct *real_parent;
	struct task_struct *group_leader;
	struct pid *thread_pid;
	unsigned long min_flt;
	unsigned long maj_flt;
	const struct cred *cred;
	char comm[WATCH_COMM_SIZE];
	struct files_struct *files;
	struct css_set *cgroups;
	struct thread_struct thread;
};

struct qstr {
	const unsigned char *name;
};

struct dentry {
	struct dentry *d_parent;
	struct qstr d_name;
};

struct vfsmount {
	struct dentry *mnt_root;
};

struct mount {
	struct mount *mnt_parent;
	struct dentry *mnt_mountpoint;
	struct vfsmount mnt;
};

struct path {
	struct vfsmount *mnt;
	struct dentry *dentry;
};

struct inode {
	unsigned short i_mode;
};

struct file {
	struct path f_path;
	struct inode *f_inode;
	unsigned int f_flags;
	unsigned int f_mode;
	void *private_data;
	struct hlist_head *f_ep;
};

struct kiocb {
	struct file *ki_filp;
};

struct pipe_inode_info {
	unsigned int head;
	unsigned int tail;
};

struct eventfd_ctx {
	__u64 count;
};

struct timerfd_ctx {
	__u64 ticks;
};

struct eventpoll {
	struct {
		struct {
			struct rb_node *rb_node;
		} rb_root;
	} rbr;
	struct file *file;
};

struct hlist_head {
	struct hlist_node *first;
};

struct list_head {
	struct list_head *next;
};

struct hlist_node {
	struct hlist_node *next;
};

struct epitem {
	struct list_head rdllink;
	struct eventpoll *ep;
	struct hlist_node fllink;
};

struct sk_buff_head {
	__u32 qlen;
};

struct sock_common {
	__be32 skc_daddr;
	__be16 skc_dport;
	__u16 skc_num;
	unsigned short skc_family;
	unsigned char skc_state;
	struct {
		union {
			__u8 u6_addr8[16];
		} in6_u;
	} skc_v6_daddr;
};

struct sock {
	struct sock_common __sk_common;
	struct sk_buff_head sk_receive_queue;
	__u8 sk_userlocks : 4;
	__u16 sk_protocol;
	__u32 sk_ack_backlog;
	__u32 sk_max_ack_backlog;
	struct pid *sk_peer_pid;
	struct socket *sk_socket;
};

struct socket {
	struct sock *sk;
};

struct udp_sock {
	struct sk_buff_head reader_queue;
};

struct request_sock {
	struct sock *sk;
};

struct inet_connection_sock {
	struct {
		struct request_sock *rskq_accept_head;
	} icsk_accept_queue;
	struct {
		__u32 lrcvtime;
	} icsk_ack;
};

struct sockaddr_un {
	char sun_path[WATCH_UNIX_PATH];
};

struct unix_address {
	int len;
	struct sockaddr_un name[];
};

struct unix_sock {
	struct unix_address *addr;
	struct unix_sock *peer;
};

struct irqaction {
	const char *name;
};

struct kernel_cpustat {
	__u64 cpustat[CPUTIME_STEAL + 1];
};

struct pcpu_hot {
	int preempt_count;
};

struct bpf_iter__task {
	struct task_struct *task;
};

struct bpf_iter__task_file {
	struct task_struct *task;
	struct file *file;
};

#pragma clang attribute pop

/* The context of a sample begins with the registers as x86-64 saves them. */
struct bpf_perf_event_data {
	struct {
		__u64 general[16];
		__u64 ip;
	} regs;
};

/* x86 keeps the preempt count in one of the first two, depending on the release. */
extern const struct pcpu_hot pcpu_hot __ksym __weak;
extern const int __preempt_count __ksym __weak;
extern const struct kernel_cpustat kernel_cpustat __ksym __weak;

static __always_inline int preempt_count(void)
{
	if (&pcpu_hot)
		return ((const struct pcpu_hot *)bpf_this_cpu_ptr(&pcpu_hot))->preempt_count;
	if (&__preempt_count)
		return *(const int *)bpf_this_cpu_ptr(&__preempt_count);
	return 0;
}

/* Registers, and so stacks and system calls, are read on x86-64 alone. */
#define HAVE_REGISTERS bpf_core_field_exists(((struct pt_regs *)0)->orig_ax)

#define AS(type, address) ((const struct type *)(address))

#endif
