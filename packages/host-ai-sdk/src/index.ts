export { type MiddlewareRequest, profileMiddleware } from "./profile-middleware.ts";
