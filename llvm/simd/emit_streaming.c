/* SPDX-License-Identifier: MIT */

/* Kernels that pass once through large arrays.
 *
 * An ordinary store first reads the cache line that it is about to overwrite.
 * When a launch moves more data than the caches hold, its results would be
 * evicted before their next use anyway, so they are streamed to memory instead.
 */

#include "emit.h"

#include "util/compat.h"
#include "util/detect_arch.h"

#define STREAMING_THRESHOLD (40 << 20)
#define PREFETCH_DISTANCE   2048
#define LINE_BYTES          64

/* A line that gets both kinds of store is very slow. That is rare only at the ends of long rows. */
#define MIN_UNALIGNED_ROW 1024

/* The shortest streaming store, and its alignment. */
#define PIECE_BYTES 16

static struct object_use *
object_use(struct emitter *e, const struct access *access)
{
   if (access->space > SPACE_BUFFER)
      return NULL;

   struct origin origin = origin_of_access(e->origins, access);
   return origin.kind == ORIGIN_POINTER && nir_scalar_is_intrinsic(origin.pointer) &&
                nir_scalar_intrinsic_op(origin.pointer) == nir_intrinsic_load_ubo
             ? &e->defs[origin.pointer.def->index].object
             : NULL;
}

/* The rows of a matrix are often aligned no further. */
static unsigned
piece_bytes(const struct emitter *e)
{
   return e->gang->traits.reads_y ? PIECE_BYTES : MIN2(LINE_BYTES, 4 * e->gang->lanes);
}

void
streaming_init(struct emitter *e, LLVMValueRef num_items, LLVMValueRef row_items)
{
   struct ir *ir = &e->ir;
   unsigned bytes_per_item = 0;

   nir_foreach_block (block, nir_shader_get_entrypoint(e->nir)) {
      nir_foreach_instr (instr, block) {
         struct access access;
         struct object_use *use =
            access_init(&access, e->shapes, instr) ? object_use(e, &access) : NULL;
         if (!use)
            continue;

         use->num_accesses++;
         if (access.pattern == PATTERN_DENSE && !use->is_counted) {
            use->is_counted = true;
            bytes_per_item += access.components * access.element_bytes;
         }
      }
   }

   if (!DETECT_ARCH_X86_64 || !bytes_per_item)
      return;

   LLVMValueRef long_rows =
      ir_and(ir, ir_icmp(ir, LLVMIntUGE, row_items, ir_int(ir, 64, MIN_UNALIGNED_ROW)),
             ir_icmp(ir, LLVMIntNE, row_items, num_items));
   unsigned slice_bytes = MIN2(LINE_BYTES, 4 * e->gang->lanes);

   e->streams =
      ir_icmp(ir, LLVMIntUGE, num_items, ir_int(ir, 64, STREAMING_THRESHOLD / bytes_per_item));
   e->stream_alignment =
      ir_select(ir, long_rows, ir_int(ir, 32, piece_bytes(e)), ir_int(ir, 32, slice_bytes));
}

/* Some processors' own prefetchers do not follow masked loads. */
void
streaming_prefetch(struct emitter *e, const struct access *access, LLVMValueRef first)
{
   struct ir *ir = &e->ir;
   struct object_use *use = object_use(e, access);
   if (access->kind != ACCESS_LOAD || !use || e->loop || !active_lanes(e, 0) ||
       use->num_accesses > 8)
      return;

   for (int64_t i = 0; i < access->shape.lane_stride * e->gang->lanes; i += LINE_BYTES)
      ir_prefetch(ir, ir_offset_imm(ir, first, PREFETCH_DISTANCE + i), false);
}

bool
streaming_may_help(struct emitter *e, const struct access *access)
{
   const struct object_use *use = object_use(e, access);
   unsigned bytes = access->components * access->element_bytes;

   return e->streams && access->kind == ACCESS_STORE && use && use->num_accesses == 1 && !e->loop &&
          access->shape.lane_stride == bytes && bytes % 4 == 0 && e->gang->lanes >= 4;
}

static void
store_pieces(struct emitter *e, LLVMValueRef address, LLVMValueRef data, unsigned size)
{
   struct ir *ir = &e->ir;
   unsigned length = size * 8 / ir_bits(data);

   for (unsigned i = 0; i < ir_length(data) / length; i++) {
      LLVMValueRef store =
         LLVMBuildStore(ir->b, ir_pick(ir, data, NULL, (int)(i * length), 1, length),
                        ir_offset_imm(ir, address, (int64_t)i * size));
      LLVMSetAlignment(store, size);
      ir_annotate(ir, store, "nontemporal", ir_int(ir, 32, 1));
   }
}

void
transfer_streaming(struct emitter *e, struct transfer *t, LLVMValueRef first)
{
   struct ir *ir = &e->ir;
   LLVMValueRef address = LLVMBuildPtrToInt(ir->b, first, ir_int_type(ir, 32), "");
   LLVMValueRef misalignment =
      ir_and(ir, address, ir_sub(ir, e->stream_alignment, ir_int(ir, 32, 1)));
   LLVMValueRef possible =
      ir_and(ir, e->streams, ir_icmp(ir, LLVMIntEQ, misalignment, ir_int(ir, 32, 0)));

   struct ir_if branch =
      ir_begin_if(ir, t->mask ? ir_and(ir, possible, ir_all(ir, t->mask)) : possible);
   store_pieces(e, first, interleave(e, t, t->access->components), piece_bytes(e));
   ir_else(ir, &branch);
   transfer_dense(e, t, first, t->access->shape.lane_stride);
   ir_end_if(ir, &branch);

   e->has_streamed = true;
}

void
streaming_finish(struct emitter *e)
{
   if (!e->has_streamed)
      return;

   /* Nothing else orders them before the news that the launch is done. */
   struct ir_if branch = ir_begin_if(&e->ir, e->streams);
   ir_call(&e->ir, "llvm.x86.sse.sfence", NULL, 0, NULL, 0);
   ir_end_if(&e->ir, &branch);
}
