/** `nearfield/lab`: experiments on the virtual network. */
export * from "@nearfield/lab";
