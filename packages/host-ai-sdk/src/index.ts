export { type ChooseRequest, type MiddlewareRequest, profileMiddleware } from "./profile-middleware.ts";
export { profileModel, type Providers } from "./profile-model.ts";
