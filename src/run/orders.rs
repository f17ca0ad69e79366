//! How requests reach a helper: over a socket, since pipes for the program may come with one.
//!
//! An order is a length and that much JSON. An empty one stops the program that is running.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use anyhow::Result;
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use super::protocol::Request;

/// A program's standard input and output.
pub type Pipes = [OwnedFd; 2];

pub enum Order {
    Run(Box<Request>, Option<Pipes>),
    Stop,
}

pub fn send(socket: &UnixStream, request: Option<&Request>, pipes: Option<Pipes>) -> Result<()> {
    let body = request.map(serde_json::to_vec).transpose()?.unwrap_or_default();
    let bytes = [&u32::try_from(body.len())?.to_le_bytes()[..], &body].concat();
    Ok(send_with(socket, &bytes, &Vec::from_iter(pipes.iter().flatten().map(AsFd::as_fd)))?)
}

/// `None` once the judge has gone.
pub fn receive(mut socket: &UnixStream) -> Result<Option<Order>> {
    let mut length = [0; 4];
    let (received @ 1.., ends) = receive_with(socket, &mut length)? else { return Ok(None) };
    socket.read_exact(&mut length[received..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok(Some(match &body[..] {
        [] => Order::Stop,
        json => Order::Run(serde_json::from_slice(json)?, ends.try_into().ok()),
    }))
}

/// Sends up to two descriptors along with `bytes`.
pub fn send_with(mut socket: &UnixStream, bytes: &[u8], ends: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !ends.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(ends));
    }
    let whole = [IoSlice::new(bytes)];
    let sent = retry_on_intr(|| sendmsg(socket, &whole, &mut attached, SendFlags::empty()))?;
    socket.write_all(&bytes[sent..])
}

/// Returns how many bytes came, and the descriptors that came with them.
pub fn receive_with(socket: &UnixStream, bytes: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(bytes)], &mut attached, RecvFlags::empty())
    })?;
    let ends = match attached.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(rights)) => rights.collect(),
        _ => Vec::new(),
    };
    ends.iter().try_for_each(|end| fcntl_setfd(end, FdFlags::CLOEXEC))?;
    Ok((received.bytes, ends))
}
