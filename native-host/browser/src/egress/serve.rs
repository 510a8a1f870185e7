//! The HTTP side of the proxy: tunnels, and plain requests passed on.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::{Either, Empty};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, HOST, HeaderValue, PROXY_AUTHORIZATION};
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, Uri, client, server, upgrade};
use hyper_util::client::proxy::matcher::Intercept;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use waybill_shared::net::Origin;
use waybill_system::sync::lock;

use super::route::{Obstacle, Route, Router};

type Reply = Response<Either<Incoming, Empty<Bytes>>>;

pub(super) async fn serve(listener: TcpListener, router: Arc<Router>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Probably out of file descriptors, until some connection ends.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let router = Arc::clone(&router);
        let service = service_fn(move |request| answer(request, Arc::clone(&router)));
        let mut server = server::conn::http1::Builder::new();
        let connection = server
            .preserve_header_case(true)
            .auto_date_header(false)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(connection.with_upgrades());
    }
}

async fn answer(request: Request<Incoming>, router: Arc<Router>) -> Result<Reply, Infallible> {
    let is_tunnel = request.method() == Method::CONNECT;
    // The host's own client says so when a tunnel is for plain http.
    let is_plain = !is_tunnel || request.headers().contains_key(PROXY_AUTHORIZATION);
    let schemes: &[_] = if is_plain { &["http"] } else { &["https", "http"] };
    let origin =
        |scheme| format!("{scheme}://{}", request.uri().authority()?).parse::<Origin>().ok();
    let origins: Vec<_> = schemes.iter().filter_map(origin).collect();
    let Some(origin) = origins.first() else { return Ok(empty(StatusCode::BAD_REQUEST)) };
    let reply = match router.connect(&origins).await {
        Ok(route) if is_tunnel && is_plain && route.upstream.is_some() => {
            Ok(unwrap(request, route, origin.clone(), Arc::clone(&router)))
        }
        Ok(route) if is_tunnel => tunnel(request, route).await,
        Ok(route) => forward(request, route).await,
        Err(obstacle) => Err(obstacle),
    };
    Ok(recorded(reply, origin, &router))
}

fn recorded(reply: Result<Reply, Obstacle>, origin: &Origin, router: &Router) -> Reply {
    router.record(origin, reply.as_ref().err().cloned());
    // The refusal has no body: one with a body would load as that origin's page.
    reply.unwrap_or_else(|obstacle| match obstacle {
        Obstacle::Unnamed | Obstacle::NotPublic(_) => empty(StatusCode::FORBIDDEN),
        _ => empty(StatusCode::BAD_GATEWAY),
    })
}

/// Passes on the one request inside a tunnel as a plain one, since proxies refuse tunnels to port 80.
fn unwrap(tunnel: Request<Incoming>, route: Route, origin: Origin, router: Arc<Router>) -> Reply {
    let route = Mutex::new(Some(route));
    let service = service_fn(move |mut request: Request<Incoming>| {
        let (route, origin, router) = (lock(&route).take(), origin.clone(), Arc::clone(&router));
        async move {
            let whole = format!(
                "{origin}{}",
                request.uri().path_and_query().map_or("/", |path| path.as_str())
            )
            .parse();
            let (Some(route), Ok(whole)) = (route, whole) else {
                return Ok::<_, Infallible>(empty(StatusCode::BAD_REQUEST));
            };
            *request.uri_mut() = whole;
            Ok(recorded(forward(request, route).await, &origin, &router))
        }
    });
    tokio::spawn(async move {
        server::conn::http1::Builder::new()
            .keep_alive(false)
            .serve_connection(upgrade::on(tunnel).await?, service)
            .await
    });
    empty(StatusCode::OK)
}

async fn tunnel(request: Request<Incoming>, route: Route) -> Result<Reply, Obstacle> {
    match route.upstream {
        None => splice(request, route.stream),
        Some(upstream) => {
            let failed = |error: &dyn std::error::Error| Obstacle::Upstream(error.to_string());
            let onward = Request::connect(request.uri()).header(HOST, request.uri().to_string());
            let mut onward = onward.body(Empty::<Bytes>::new()).map_err(|error| failed(&error))?;
            authorize(&mut onward, &upstream);
            let response = send(route.stream, onward).await.map_err(|error| failed(&error))?;
            if !response.status().is_success() {
                return Err(Obstacle::UpstreamAnswered(response.status()));
            }
            splice(
                request,
                TokioIo::new(upgrade::on(response).await.map_err(|error| failed(&error))?),
            );
        }
    }
    Ok(empty(StatusCode::OK))
}

/// Joins the browser's connection to `far`, once the tunnel has been confirmed to it.
fn splice(
    request: Request<Incoming>,
    mut far: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
) {
    tokio::spawn(async move {
        if let Ok(near) = upgrade::on(request).await {
            let _ = copy_bidirectional(&mut TokioIo::new(near), &mut far).await;
        }
    });
}

async fn forward(mut request: Request<Incoming>, route: Route) -> Result<Reply, Obstacle> {
    request.headers_mut().remove("proxy-connection");
    match &route.upstream {
        Some(upstream) => {
            authorize(&mut request, upstream);
            // A proxy's stored copy would be signed as what the page says now.
            request.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        }
        None => {
            *request.uri_mut() =
                request.uri().path_and_query().cloned().map(Uri::from).unwrap_or_default()
        }
    }
    let response = send(route.stream, request)
        .await
        .map_err(|error| Obstacle::Unreachable(error.to_string()))?;
    if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED
        || (route.upstream.is_some() && is_a_proxys_error(&response))
    {
        return Err(Obstacle::UpstreamAnswered(response.status()));
    }
    Ok(response.map(Either::Left))
}

/// By Squid's header, or RFC 9209's.
fn is_a_proxys_error(response: &Response<Incoming>) -> bool {
    let mut statuses =
        response.headers().get_all("proxy-status").iter().flat_map(HeaderValue::to_str);
    response.status().as_u16() >= 400
        && (response.headers().contains_key("x-squid-error")
            || statuses.any(|status| status.contains("error=")))
}

async fn send<B>(stream: TcpStream, request: Request<B>) -> hyper::Result<Response<Incoming>>
where
    B: Body<Data: Send, Error: std::error::Error + Send + Sync> + Send + 'static,
{
    // As lenient as the browser would have been with the same server.
    let (mut sender, connection) = client::conn::http1::Builder::new()
        .preserve_header_case(true)
        .allow_obsolete_multiline_headers_in_responses(true)
        .allow_spaces_after_header_name_in_responses(true)
        .ignore_invalid_headers_in_responses(true)
        .max_headers(400)
        .handshake(TokioIo::new(stream))
        .await?;
    tokio::spawn(connection.with_upgrades());
    sender.send_request(request).await
}

fn authorize<B>(request: &mut Request<B>, upstream: &Intercept) {
    request
        .headers_mut()
        .extend(upstream.basic_auth().map(|value| (PROXY_AUTHORIZATION, value.clone())));
}

fn empty(status: StatusCode) -> Reply {
    let mut response = Response::new(Either::Right(Empty::new()));
    *response.status_mut() = status;
    response
}
