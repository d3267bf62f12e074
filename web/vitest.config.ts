import { defineConfig } from "vitest/config";

// Apart from vite.config.ts, so that these tests need no build.
export default defineConfig({ test: { include: ["tests/*.test.ts"] } });
