// A page that runs a Server or a Lab imports this first, and so loads the module that has them.

import { choice } from "./choice.js";

choice.isFull = true;
