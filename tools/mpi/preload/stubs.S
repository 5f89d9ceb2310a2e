/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The exported names. Each jumps through its struct stub, with the arguments untouched, so it
 * suits any MPI library's types. The first call goes to stub_bind(), which sets the target.
 */
#include <cet.h>

	.macro stub name
	.text
	.globl \name
	.type \name, @function
	.balign 16
\name:
1:	.cfi_startproc
	_CET_ENDBR
	lea 2f(%rip), %r11
	jmp *(%r11)
	.cfi_endproc
	.size \name, . - \name

	.data
2:	.quad first_call, 3f, 1b

	.section .rodata
3:	.asciz "\name"
	.endm

	/* No wrapped call has a floating-point argument. */
	.text
	.type first_call, @function
first_call:
	.cfi_startproc
	_CET_ENDBR
	.irp register, rdi, rsi, rdx, rcx, r8, r9, rax
	push %\register
	.cfi_adjust_cfa_offset 8
	.endr
	mov %r11, %rdi
	call stub_bind
	mov %rax, %r11
	.irp register, rax, r9, r8, rcx, rdx, rsi, rdi
	pop %\register
	.cfi_adjust_cfa_offset -8
	.endr
	jmp *%r11
	.cfi_endproc
	.size first_call, . - first_call

	.data
	.balign 8
	.globl stubs
	.hidden stubs
stubs:

#define MPI_VERSION 4
#define C_CALL(Name) stub MPI_##Name;
#define FORTRAN(name) \
	stub mpi_##name##_; stub mpi_##name##__; stub mpi_##name##_f08_; stub mpi_##name##_f08ts_;
#include "../calls.h"

	.data
	.quad 0, 0, 0

	.section .note.GNU-stack, "", @progbits
