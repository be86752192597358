/** A Node flag that ends the platform's host if it ever waits for workerd with its thread blocked, which can deadlock. */
export const NEVER_BLOCK = "--import=data:text/javascript,Atomics.wait=()=>process.exit(9)";
