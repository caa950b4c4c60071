; A code object cannot leave a function for the loader to find.
; ERROR: elsewhere

function @elsewhere()

kernel @k() {
  call @elsewhere()
  return
}
