; One flat pointer leads to global memory, LDS or scratch, by lane.
; RUN: flat block=66 i32[66*4]
; EXPECT: 100 0 0 0  0 101 0 1  0 0 102 2

global @lds: p3 [size=264]

kernel @flat(%out: p1) {
  %private: p5 = alloca 4
  %id: i32 = workitem_id.x
  %offset: i32 = shl %id, 2
  %local: p3 = ptr_add @lds, %offset
  %index: i64 = zext %id
  %row: i64 = shl %index, 4
  %global: p1 = ptr_add %out, %row
  store %local, 0
  store %private, 0
  %flat_global: p0 = addrspacecast %global
  %flat_local: p0 = addrspacecast %local
  %flat_private: p0 = addrspacecast %private
  %kind: i32 = urem %id, 3
  switch %kind, 0: use(%flat_global), 1: use(%flat_local), default: use(%flat_private)
use(%pointer: p0):
  %before: i32 = load %pointer
  %mark: i32 = add %id, 100
  %after: i32 = add %before, %mark
  store %pointer, %after
  %is_shared: i1 = is_shared %pointer
  %is_private: i1 = is_private %pointer
  %shared_code: i32 = zext %is_shared
  %code: i32 = select %is_private, 2, %shared_code
  %in_local: i32 = load %local
  %in_private: i32 = load %private
  %rest: i32x3 = vector %in_local, %in_private, %code
  %to_rest: p1 = ptr_add %global, 4
  store %to_rest, %rest
  return
}
