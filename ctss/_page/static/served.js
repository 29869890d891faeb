// The first module of a page that `ctss serve` gives.

import { start } from "./main.js";
import { Socket } from "./socket.js";

start(new Socket(), location.pathname);
